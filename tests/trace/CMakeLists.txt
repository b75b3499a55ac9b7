triptych_add_tests(trace)
