#pragma once

#include "kernels/film/develop.h"
#include "render/backend/backend.h"

namespace triptych {

/// The film of the CPU and reference paths.
class HostFilm {
public:
    /// At an unchanged size, the old picture stays until first samples replace it.
    void restart(const Settings& settings);

    const FilmView& view() const { return view_; }
    size_t bytes() const { return pixels_.size() * sizeof(Vec4); }

    /// Runs on the caller's oneTBB arena.
    void resolve(const Display& display, PixelTarget target) const;
    FloatImage read() const;

private:
    std::vector<Vec4> pixels_;
    FilmView view_;
};

/// The view that a film with these settings has, less its pixels. Throws Error for a bad size.
FilmView film_layout(const Settings& settings);

/// Throws Error unless `target` has the film's size.
void check_target(const FilmView& film, PixelTarget target);

/// A film's pixels as Backend::read_film() returns them.
FloatImage film_image(const FilmView& layout, std::vector<Vec4> pixels);

/// Tone maps a film in host memory, on the caller's oneTBB arena.
void develop(const FilmView& film, const Display& display, PixelTarget target);

/// Meters a film in host memory, if the display needs that.
Developer developer_for(const FilmView& film, const Display& display);

}  // namespace triptych
