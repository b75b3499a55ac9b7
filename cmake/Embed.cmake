# A script that turns the file INPUT, or nothing if that is not found, into the source file OUTPUT,
# which defines triptych::embedded::NAME (see app/window/platform/embedded.h).
set(bytes "")
if(INPUT)
    file(READ "${INPUT}" bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
endif()
file(WRITE "${OUTPUT}" "#include \"app/window/platform/embedded.h\"
using namespace std::string_view_literals;
const std::string_view triptych::embedded::${NAME} = \"${bytes}\"sv;
")
