; The scalarizer puts a vector together again in order to cast it to a scalar.
; RUN: opt -S -passes=scalarizer

; CHECK: bitcast <4 x i8>
define i32 @code(<4 x i8> %bytes) {
  %twice = add <4 x i8> %bytes, %bytes
  %word = bitcast <4 x i8> %twice to i32
  ret i32 %word
}
