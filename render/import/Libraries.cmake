# The libraries behind the scene and image readers.
find_package(assimp REQUIRED)
find_package(draco REQUIRED)
find_package(FastFloat REQUIRED)
find_package(libjpeg-turbo REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)
find_library(WEBP_LIBRARY webp REQUIRED)

target_link_libraries(triptych_render PRIVATE
    assimp::assimp draco::draco FastFloat::fast_float libjpeg-turbo::turbojpeg OpenEXR::OpenEXR
    PNG::PNG simdjson::simdjson ZLIB::ZLIB ${WEBP_LIBRARY})
