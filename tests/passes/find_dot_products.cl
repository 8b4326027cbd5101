// RUN: --cpu znver4
// RUN-WITHOUT: --cpu cortex-a53
// WITHOUT-NOT: @weft.dot

// CHECK-LABEL: ; kernel four_products
// CHECK: call i32 @weft.dot(
kernel void four_products(global int *out, global char4 *a, global char4 *b)
{
    int4 p = convert_int4(a[get_global_id(0)]) * convert_int4(b[get_global_id(0)]);
    out[get_global_id(0)] = p.x + p.y + p.z + p.w;
}

// CHECK-LABEL: ; kernel products_of_shorts
// CHECK-NOT: @weft.dot
kernel void products_of_shorts(global int *out, global short4 *a, global short4 *b)
{
    int4 p = convert_int4(a[get_global_id(0)]) * convert_int4(b[get_global_id(0)]);
    out[get_global_id(0)] = p.x + p.y + p.z + p.w;
}
