; RUN: --cpu znver3

; CHECK-COUNT-2: call <2 x double> @llvm.arithmetic.fence
; CHECK: icmp ult <2 x i64>
; CHECK: icmp ult ptr
define void @code(<2 x ptr> %lefts, <2 x ptr> %rights, ptr %left, ptr %right) {
  %vectors = icmp ult <2 x ptr> %lefts, %rights
  %scalars = icmp ult ptr %left, %right
  ret void
}
