; Two neighbouring offsets leave their register one by one, where one move of 64 bits would do.
; RUN: llc -mtriple=x86_64 -mcpu=znver3

; CHECK-COUNT-2: {{vpextrd|vextractps}}
define i32 @code(ptr %table, <4 x i32> %offsets) {
  %offset2 = extractelement <4 x i32> %offsets, i64 2
  %offset3 = extractelement <4 x i32> %offsets, i64 3
  %address2 = getelementptr i8, ptr %table, i32 %offset2
  %address3 = getelementptr i8, ptr %table, i32 %offset3
  %value2 = load i32, ptr %address2
  %value3 = load i32, ptr %address3
  %sum = add i32 %value2, %value3
  ret i32 %sum
}
