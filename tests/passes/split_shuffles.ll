; Only shuffles that are longer than NEON's registers are split.
; RUN: --cpu neoverse-v1

; CHECK: [[A:%[0-9]+]] = shufflevector <4 x i64> %a, {{.*}} <i32 1, i32 poison, i32 0, i32 poison>
; CHECK: [[B:%[0-9]+]] = shufflevector <4 x i64> %b, {{.*}} <i32 poison, i32 3, i32 poison, i32 0>
; CHECK: select <4 x i1> <i1 true, i1 false, i1 true, i1 false>, <4 x i64> [[A]], <4 x i64> [[B]]
; CHECK: shufflevector <2 x i64> %c, <2 x i64> %d
define void @code(ptr %out, <4 x i64> %a, <4 x i64> %b, <2 x i64> %c, <2 x i64> %d) {
  %long = shufflevector <4 x i64> %a, <4 x i64> %b, <4 x i32> <i32 1, i32 7, i32 0, i32 4>
  store <4 x i64> %long, ptr %out
  %short = shufflevector <2 x i64> %c, <2 x i64> %d, <2 x i32> <i32 1, i32 2>
  store <2 x i64> %short, ptr %out
  ret void
}
