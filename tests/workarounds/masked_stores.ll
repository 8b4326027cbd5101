; A load, a blend and a store become a masked store, which no later load is forwarded from.
; RUN: llc -mtriple=x86_64 -mcpu=znver3

; CHECK: vmaskmovps
define void @code(ptr %address, <8 x float> %a, <8 x float> %b) {
  %old = load <8 x float>, ptr %address
  %mask = fcmp olt <8 x float> %a, %b
  %new = select <8 x i1> %mask, <8 x float> %a, <8 x float> %old
  store <8 x float> %new, ptr %address
  ret void
}
