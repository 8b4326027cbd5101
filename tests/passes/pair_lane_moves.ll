; Only offsets move in pairs.
; RUN: --cpu znver3

; CHECK: [[PAIR:%[0-9]+]] = extractelement <4 x i64> %{{.*}}, i{{32|64}} 1
; CHECK: lshr i64 [[PAIR]], 32
; CHECK: %data = extractelement <8 x i32> %lanes, i64 5
define void @code(ptr %table, <8 x i32> %lanes) {
  %offset = extractelement <8 x i32> %lanes, i64 3
  %address = getelementptr i8, ptr %table, i32 %offset
  %data = extractelement <8 x i32> %lanes, i64 5
  store i32 %data, ptr %address
  ret void
}
