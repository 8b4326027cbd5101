// A matrix product straight from its loop nest, accumulating with += in global memory.
// flops: 2*320*320*320
//: global 320 320
//: local 32 8
//: tolerance 1e-4
//: out float 320*320 -1 1
//: in float 320*320 -1 1
//: in float 320*320 -1 1
//: value float 1.5
//: value float 1.2
//: value int 320
//: value int 320
//: value int 320
typedef float real;

__kernel void run(__global real *C, __global real *A, __global real *B, real alpha, real beta,
                  int rows, int cols, int inner)
{
	int j = get_global_id(0);
	int i = get_global_id(1);

	if ((i < rows) && (j < cols))
	{
		C[i * cols + j] *= beta;
		int k;
		for (k = 0; k < inner; k++)
		{
			C[i * cols + j] += alpha * A[i * inner + k] * B[k * cols + j];
		}
	}
}
