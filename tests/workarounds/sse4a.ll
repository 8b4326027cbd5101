; A shuffle becomes an insertion of SSE4a, which takes hundreds of cycles on some virtual machines.
; RUN: llc -mtriple=x86_64 -mcpu=znver3

; CHECK: insertq
define <8 x i8> @code(<8 x i8> %a, <8 x i8> %b) {
  %result = shufflevector <8 x i8> %a, <8 x i8> %b, <8 x i32> <i32 0, i32 8, i32 9, i32 3, i32 4, i32 5, i32 6, i32 7>
  ret <8 x i8> %result
}
