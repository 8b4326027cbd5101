; The result is `c ? a : b`, whose truth table with the operands in the order a, b, c is 228.
; LLVM gives it 184, which is `b ? c : a`.
; RUN: llc -mtriple=x86_64 -mcpu=znver4

; CHECK: vpternlogd $184, (%rdi), %zmm1, %zmm0 {%k1}
define <16 x i32> @code(<16 x i32> %a, <16 x i32> %b, ptr %address, <16 x i1> %mask) {
  %c = load <16 x i32>, ptr %address
  %mixed = call <16 x i32> @llvm.x86.avx512.pternlog.d.512(<16 x i32> %c, <16 x i32> %a, <16 x i32> %b, i32 202)
  %result = select <16 x i1> %mask, <16 x i32> %mixed, <16 x i32> %a
  ret <16 x i32> %result
}
