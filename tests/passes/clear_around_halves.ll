; RUN: --cpu znver3
; RUN-NATIVE: --cpu sapphirerapids

; CHECK: insertelement <4 x i32> zeroinitializer
; CHECK: fpext <4 x half>
; CHECK: fpext half %in_register
; NATIVE-NOT: x half>
define float @code(ptr %address, half %in_register) {
  %loaded = load half, ptr %address
  %first = fpext half %loaded to float
  %second = fpext half %in_register to float
  %sum = fadd float %first, %second
  ret float %sum
}
