weft_add_test(vectorizer random random_test.c generator.c child.c)
