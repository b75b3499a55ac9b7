#pragma once

#include <bit>
#include <functional>

#include "render/import/common/context.h"

// PLY's syntax: typed records, with no meaning attached.
namespace triptych::ply {

enum class Type : uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 };

struct Property {
    std::string name;  ///< In lower case, as is an element's.
    Type type = Type::f32;
    std::optional<Type> length_type;  ///< Of a list.
};

struct Element {
    std::string name;
    size_t count = 0;
    std::vector<Property> properties;
};

struct Header {
    std::optional<std::endian> byte_order;  ///< Nothing for text.
    std::vector<Element> elements;
    std::vector<std::string> texture_files;
    size_t bytes = 0;
};

/// The counts that it returns are no more than the file could hold.
Header read_header(std::string_view file, ImportContext& context);

/// One property of consecutive records.
struct Column {
    std::vector<double> values;
    std::vector<uint32_t> lengths;  ///< Of each list.
};

struct Batch {
    size_t element = 0;
    size_t first = 0;
    size_t count = 0;
    std::vector<Column> columns;
};

/// Hands every record to `use`, in batches, from several threads and in no order.
void read_records(std::string_view file, const Header& header, ImportContext& context,
                  const std::function<void(const Batch&)>& use);

size_t size_of(Type type);

}  // namespace triptych::ply
