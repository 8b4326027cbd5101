; Two scalars that each fill half a register take three shuffles, where broadcasts from memory and
; one insertion would do.
; RUN: llc -mtriple=x86_64 -mcpu=znver4

; CHECK: vinsertf32x4
; CHECK: vshufps
; CHECK: vpermpd
define <16 x float> @code(ptr %first, ptr %second) "min-legal-vector-width"="512" {
  %low = load float, ptr %first
  %high = load float, ptr %second
  %lows = insertelement <8 x float> poison, float %low, i64 0
  %highs = insertelement <8 x float> poison, float %high, i64 0
  %both = shufflevector <8 x float> %lows, <8 x float> %highs, <16 x i32> <i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 8, i32 8, i32 8, i32 8, i32 8, i32 8, i32 8, i32 8>
  ret <16 x float> %both
}
