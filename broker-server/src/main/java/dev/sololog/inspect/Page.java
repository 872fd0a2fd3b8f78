package dev.sololog.inspect;

import java.util.List;

/** A stretch of a long list. */
public record Page(int skip, int limit) {
    <T> List<T> of(List<T> all) {
        return all.stream().skip(skip).limit(limit).toList();
    }
}
