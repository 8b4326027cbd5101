// Updates an array that is larger than the caches.
//: global $words
//: out uint $words
kernel void run(global uint *words) { words[get_global_id(0)] += 1; }
