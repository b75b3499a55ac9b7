#pragma once

#include <zlib.h>

#include "tests/import/import_test.h"

namespace triptych::test {

/// A red and blue triangle, placed twice through components.
inline std::string sample_3mf_model() {
    return R"(<?xml version="1.0"?><model><!-- <item objectid="9"/> --><resources>
        <m:colorgroup id="5"><m:color color="#FF0000"/><m:color color="#0000FFFF"/></m:colorgroup>
        <object id="1" pid="5" pindex="0"><mesh><vertices>
        <vertex x="0" y="0" z="0"/><vertex y='0' x = '+2e0' z='0' /><vertex x="0" y="3" z="0"/><vertex x="9" y="9" z="9"/>
        </vertices><triangles><triangle v1="0" v2="1" v3="2" p1="0" p3="1"/></triangles></mesh></object>
        <object id="2"><components><component objectid="1"/>
        <component objectid="1" transform="0 1 0 -1 0 0 0 0 1 0 0 4"/></components></object>
        </resources><build><item objectid="2" transform="1 0 0 0 1 0 0 0 1 10 0 0"/></build></model>)";
}

/// With `zip64`, sizes stand in extra fields, as streaming writers put them.
inline std::string archive_3mf(const std::string& root, const std::string& other = "",
                               bool zip64 = false) {
    const std::map<std::string, std::string> files{
        {"_rels/.rels", R"(<Relationship Target="/3D/Root.model" Type="a/3dmodel"/>)"},
        {"3D/Root.model", root},
        {"3D/Other.model", other}};
    const auto half = [](size_t value) { return raw<uint16_t>({static_cast<uint16_t>(value)}); };
    const auto word = [](size_t value) { return raw<uint32_t>({static_cast<uint32_t>(value)}); };
    std::string body;
    std::string directory;
    for (const auto& [name, text] : files) {
        const std::string size = word(zip64 ? 0xffffffff : text.size());
        const std::string extra =
            zip64 ? half(1) + half(16) + raw<uint64_t>({text.size(), text.size()}) : "";
        const std::string fields =
            fmt::format("{}{}{}{}{}{}", std::string(10, '\0'),
                        word(crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size())),
                        size, size, half(name.size()), half(extra.size()));
        directory += fmt::format("PK\1\2{}{}{}{}{}{}", half(0), fields, std::string(10, '\0'),
                                 word(body.size()), name, extra);
        body += fmt::format("PK\3\4{}{}{}{}", fields, name, extra, text);
    }
    return body + directory + "PK\5\6" + word(0) + half(3) + half(3) + word(directory.size()) +
           word(body.size()) + half(0);
}

}  // namespace triptych::test
