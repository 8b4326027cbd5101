; The half is merged into a register that nothing has cleared, and so waits for its last value.
; RUN: llc -mtriple=x86_64 -mcpu=znver3

; CHECK-NOT: xor
; CHECK: vpinsrw $0, (%rdi), %xmm0, %xmm0
define float @code(ptr %address) {
  %half = load half, ptr %address
  %float = fpext half %half to float
  ret float %float
}
