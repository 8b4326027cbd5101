; The block `middle` still branches to `top`, whose phi has lost the value that comes from there.
; RUN: opt -S -passes=fix-irreducible -disable-verify

; CHECK: top: {{.*}} preds = {{.*}}%middle
; CHECK-NEXT: %x = phi
; CHECK-NOT: %middle
; CHECK-NEXT: %twice =
define i32 @code() {
start:
  %starts_at_top = call i1 @turn()
  br i1 %starts_at_top, label %top, label %bottom
top:
  %x = phi i32 [ 1, %start ], [ %sixfold, %middle ], [ %result, %bottom ]
  %twice = mul i32 %x, 2
  %skips = call i1 @turn()
  br i1 %skips, label %bottom, label %middle
middle:
  %sixfold = mul i32 %twice, 3
  %goes_back = call i1 @turn()
  br i1 %goes_back, label %top, label %bottom
bottom:
  %y = phi i32 [ 1, %start ], [ %twice, %top ], [ %sixfold, %middle ]
  %result = mul i32 %y, 5
  %repeats = call i1 @turn()
  br i1 %repeats, label %top, label %end
end:
  ret i32 %result
}

declare i1 @turn()
