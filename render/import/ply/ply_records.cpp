#include <numeric>

#include "render/core/byte_reader.h"
#include "render/core/parallel.h"
#include "render/import/common/text_cursor.h"
#include "render/import/ply/ply_file.h"

namespace triptych::ply {
namespace {

using Use = std::function<void(const Batch&)>;

/// Few enough for a batch to stay in cache.
constexpr size_t batch_records = 4096;

/// Calls `visit` with a zero of the C++ type.
template <class Visit>
auto with_type(Type type, const Visit& visit) {
    switch (type) {
        case Type::i8: return visit(int8_t{});
        case Type::u8: return visit(uint8_t{});
        case Type::i16: return visit(int16_t{});
        case Type::u16: return visit(uint16_t{});
        case Type::i32: return visit(int32_t{});
        case Type::u32: return visit(uint32_t{});
        case Type::i64: return visit(int64_t{});
        case Type::u64: return visit(uint64_t{});
        case Type::f32: return visit(float{});
        default: return visit(double{});
    }
}

uint32_t list_length(double value) {
    if (!(value >= 0.0 && value < 0x1p32)) throw Error(fmt::format("a list has length {}", value));
    return static_cast<uint32_t>(value);
}

struct BinarySource {
    ByteReader reader;
    std::endian order;

    double value(Type type) {
        return with_type(type, [&]<class T>(T) { return static_cast<double>(reader.read<T>()); });
    }

    void append(Type type, size_t count, std::vector<double>& to) {
        with_type(type, [&]<class T>(T) {
            const char* from = reader.take(count * sizeof(T)).data();
            for (size_t i = 0; i < count; ++i) to.push_back(load<T>(from + i * sizeof(T), order));
        });
    }

    void skip_record(const Element& element) {
        for (const Property& p : element.properties) {
            reader.take((p.length_type ? list_length(value(*p.length_type)) : 1) * size_of(p.type));
        }
    }

    void end_record() {}
};

struct TextSource {
    TextCursor cursor;
    bool record_per_line;
    size_t overlong_lines = 0;

    double value(Type type) {
        if (!record_per_line) cursor.find_word();
        return type < Type::f32 ? cursor.whole_number() : cursor.number();
    }

    void append(Type type, size_t count, std::vector<double>& to) {
        for (size_t i = 0; i < count; ++i) to.push_back(value(type));
    }

    void end_record() {
        if (!record_per_line) return;
        if (!cursor.line_is_over()) ++overlong_lines;
        cursor.next_line();
        cursor.find_word();
    }
};

template <class Source>
[[gnu::flatten]] void read_batch(Source& source, const Header& header, Batch batch,
                                 const Use& use) {
    const std::vector<Property>& properties = header.elements[batch.element].properties;
    batch.columns.resize(properties.size());
    for (size_t p = 0; p < properties.size(); ++p) {
        batch.columns[p].values.reserve(batch.count * (properties[p].length_type ? 4 : 1));
    }
    for (size_t record = 0; record < batch.count; ++record) {
        for (size_t p = 0; p < properties.size(); ++p) {
            Column& column = batch.columns[p];
            if (const std::optional<Type> length_type = properties[p].length_type) {
                column.lengths.push_back(list_length(source.value(*length_type)));
                source.append(properties[p].type, column.lengths.back(), column.values);
            } else {
                column.values.push_back(source.value(properties[p].type));
            }
        }
        source.end_record();
    }
    use(batch);
}

/// The size of each record if, as is usual, all have lists as long as the first one's.
std::optional<size_t> uniform_stride(const Element& element, BinarySource source) {
    const std::string_view data = source.reader.rest();
    std::vector<std::string_view> lengths;
    for (const Property& p : element.properties) {
        const char* start = source.reader.rest().data();
        const size_t length = p.length_type ? list_length(source.value(*p.length_type)) : 1;
        if (p.length_type) lengths.emplace_back(start, size_of(*p.length_type));
        source.reader.take(length * size_of(p.type));
    }
    const size_t stride = data.size() - source.reader.rest().size();
    if (element.count > data.size() / stride) return std::nullopt;
    for (const std::string_view length : lengths) {
        const auto differs = [&](size_t record) {
            char difference = 0;
            for (const char& byte : length) difference |= byte ^ (&byte)[record * stride];
            return difference != 0;
        };
        if (count_items(element.count, differs) > 0) return std::nullopt;
    }
    return stride;
}

void read_binary(std::string_view data, const Header& header, ImportContext& context,
                 const Use& use) {
    BinarySource source{ByteReader(data, *header.byte_order), *header.byte_order};
    std::vector<std::pair<BinarySource, Batch>> jobs;
    for (size_t e = 0; e < header.elements.size(); ++e) {
        const Element& element = header.elements[e];
        const std::optional<size_t> stride = uniform_stride(element, source);
        for (size_t first = 0; first < element.count; first += batch_records) {
            const size_t count = std::min(batch_records, element.count - first);
            jobs.emplace_back(source, Batch{e, first, count});
            if (stride) source.reader.take(count * *stride);
            for (size_t i = 0; !stride && i < count; ++i) source.skip_record(element);
        }
    }
    const std::string_view rest = source.reader.rest();
    if (rest.find_first_not_of(" \r\n") != std::string_view::npos) {
        context.warn_count("bytes after the last record, ignored", rest.size());
    }
    Stage stage(context, "Parsing", 0.1f, 0.6f, jobs.size());
    for_each_index(jobs.size(), [&](size_t i) {
        BinarySource own = jobs[i].first;
        read_batch(own, header, jobs[i].second, use);
        stage.advance();
    });
}

/// Reads the records from `first` to `end`, counted through all elements.
void read_text_range(TextSource source, const Header& header, size_t first, size_t end,
                     ImportContext& context, const Use& use) {
    source.cursor.find_word();
    size_t start = 0;
    for (size_t e = 0; e < header.elements.size(); start += header.elements[e++].count) {
        const size_t stop = std::min(end, start + header.elements[e].count);
        for (size_t record = std::max(first, start); record < stop; record += batch_records) {
            context.throw_if_cancelled();
            read_batch(source, header, {e, record - start, std::min(batch_records, stop - record)},
                       use);
        }
    }
    context.warn_count("lines with more values than the header names", source.overlong_lines);
    if (source.cursor.find_word()) context.warn("text after the last record is ignored");
}

void read_text(const TextCursor& body, const Header& header, ImportContext& context,
               const Use& use) {
    const std::vector<TextCursor> pieces = body.split();
    std::vector<size_t> firsts(pieces.size() + 1);
    for_each_index(pieces.size(), [&](size_t i) {
        size_t lines = 0;
        for (TextCursor cursor = pieces[i]; cursor.find_word(); cursor.next_line()) ++lines;
        firsts[i + 1] = lines;
    });
    std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
    size_t records = 0;
    for (const Element& element : header.elements) records += element.count;
    // The format allows records to share or span lines; then they can only be read in order.
    if (firsts.back() != records)
        return read_text_range({body, false}, header, 0, records, context, use);

    Stage stage(context, "Parsing", 0.15f, 0.6f, pieces.size());
    for_each_index(pieces.size(), [&](size_t i) {
        read_text_range({pieces[i], true}, header, firsts[i], firsts[i + 1], context, use);
        stage.advance();
    });
}

}  // namespace

size_t size_of(Type type) {
    return with_type(type, [](auto zero) { return sizeof(zero); });
}

void read_records(std::string_view file, const Header& header, ImportContext& context,
                  const Use& use) {
    if (header.byte_order) return read_binary(file.substr(header.bytes), header, context, use);
    read_text(TextCursor(file, context, header.bytes), header, context, use);
}

}  // namespace triptych::ply
