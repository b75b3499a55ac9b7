# The command line. It opens the window, a module of its own, only when asked to show something.
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

add_executable(triptych)
triptych_add_sources(triptych cli)
target_link_libraries(triptych PRIVATE triptych_render CLI11::CLI11 nlohmann_json::nlohmann_json
    Threads::Threads ${CMAKE_DL_LIBS})

if(TRIPTYCH_VIEWER)
    add_subdirectory(window)
endif()
