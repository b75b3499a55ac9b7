triptych_add_tests(session)
