# The tests write their inputs with the libraries' own encoders.
find_package(libjpeg-turbo REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)

triptych_add_tests(image libjpeg-turbo::turbojpeg OpenEXR::OpenEXR PNG::PNG ${WEBP_LIBRARY})
