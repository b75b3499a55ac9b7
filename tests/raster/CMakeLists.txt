find_package(hwy REQUIRED)

triptych_add_tests(raster triptych_mesa hwy::hwy)
