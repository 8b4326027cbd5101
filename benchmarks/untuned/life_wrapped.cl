// A generation of the Game of Life on a torus of bytes.
//: global 2000 1000
//: out uchar 2000*1000
//: in uchar 2000*1000 0 2
//: value int 2000
//: value int 1000
kernel void run(global uchar *next, global const uchar *cells, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1), alive = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx || dy)
                alive += cells[(y + dy + height) % height * width + (x + dx + width) % width];
    next[y * width + x] = alive == 3 || (alive == 2 && cells[y * width + x]);
}
