; A comparison gives the very mask that a blend takes, but between blocks it is packed and unpacked.
; RUN: llc -mtriple=x86_64 -mcpu=znver3

; CHECK: vpackssdw
; CHECK: vpmovzxwd
define <8 x float> @code(<8 x float> %a, <8 x float> %b, i1 %compares) {
start:
  br i1 %compares, label %compare, label %join
compare:
  %is_less = fcmp olt <8 x float> %a, %b
  br label %join
join:
  %mask = phi <8 x i1> [ zeroinitializer, %start ], [ %is_less, %compare ]
  %result = select <8 x i1> %mask, <8 x float> %a, <8 x float> %b
  ret <8 x float> %result
}
