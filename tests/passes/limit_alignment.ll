; Buffers may lie anywhere. Private memory is Weft's own, and streaming stores need their alignment.
; RUN: --cpu znver3

; CHECK: load <8 x float>, ptr addrspace(1) %buffer, align 4
; CHECK: store <8 x float> %value, ptr %private, align 32
; CHECK: store <8 x float> %value, ptr addrspace(1) %buffer, align 32, !nontemporal
define void @code(ptr addrspace(1) %buffer, ptr %private) {
  %value = load <8 x float>, ptr addrspace(1) %buffer, align 32
  store <8 x float> %value, ptr %private, align 32
  store <8 x float> %value, ptr addrspace(1) %buffer, align 32, !nontemporal !{i32 1}
  ret void
}
