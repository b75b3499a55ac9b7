find_package(nlohmann_json REQUIRED)
triptych_add_tests(cli nlohmann_json::nlohmann_json)
add_dependencies(cli_tests triptych)
