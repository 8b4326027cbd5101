; RUN: --cpu znver3
; RUN-REGISTERS: --cpu znver4

; CHECK: sext <8 x i1> %is_less to <8 x i32>
; CHECK: [[MASK:%[0-9]+]] = phi <8 x i32>
; CHECK: icmp slt <8 x i32> [[MASK]], zeroinitializer
; REGISTERS: phi <8 x i1>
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
