; The scalarizer computes the address of a component where the vector's is defined, and not at the
; access.
; RUN: opt -S -passes='scalarizer<load-store>'

; CHECK: getelementptr float, ptr %address
; CHECK: access:
define void @code(ptr %base, i64 %offset) {
start:
  %address = getelementptr i8, ptr %base, i64 %offset
  br label %access
access:
  store <2 x float> zeroinitializer, ptr %address
  ret void
}
