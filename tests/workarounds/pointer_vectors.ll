; To compare or subtract vectors of pointers, InstCombine rewrites their getelementptrs. It then puts
; a vector in the place of a scalar one that has other uses.
; RUN: opt -S -disable-verify -passes='instcombine<no-verify-fixpoint>'

; CHECK: store i32 0, <2 x ptr>
define <2 x i1> @code(ptr %base, i64 %first, <2 x i64> %indices) {
  %row = getelementptr i32, ptr %base, i64 %first
  store i32 0, ptr %row
  %strided = getelementptr i8, ptr %row, <2 x i64> <i64 0, i64 4>
  %scattered = getelementptr i32, ptr %base, <2 x i64> %indices
  %same = icmp eq <2 x ptr> %strided, %scattered
  ret <2 x i1> %same
}
