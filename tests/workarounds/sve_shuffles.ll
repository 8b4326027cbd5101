; A shuffle of two registers of SVE is put together on the stack.
; RUN: llc -mtriple=aarch64 -mcpu=neoverse-v1

; CHECK: {{stp|str}} {{[sw][0-9]+}}, {{.*}}[sp
define void @code(ptr %first, ptr %second) vscale_range(2,2) {
  %a = load <8 x float>, ptr %first
  %b = load <8 x float>, ptr %second
  %mixed = shufflevector <8 x float> %a, <8 x float> %b, <8 x i32> <i32 0, i32 2, i32 8, i32 10, i32 4, i32 6, i32 12, i32 14>
  store <8 x float> %mixed, ptr %first
  ret void
}
