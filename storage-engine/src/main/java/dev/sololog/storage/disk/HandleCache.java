package dev.sololog.storage.disk;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Bounds the number of open files, closing those least recently used. Only pinned files can exceed the bound.
 * Guarded by its own monitor, which is taken before a file's and never on a hit.
 */
public final class HandleCache {
    private final int capacity;
    private final Set<CachedFile> open = new LinkedHashSet<>();

    public HandleCache(int capacity) {
        this.capacity = capacity;
    }

    public CachedFile file(Folder folder, String name) {
        return new CachedFile(this, folder, name);
    }

    synchronized void opened(CachedFile file) {
        open.add(file);
        for (int chances = 2 * open.size(); open.size() > capacity && chances > 0; chances--) {
            CachedFile oldest = open.iterator().next();
            open.remove(oldest);
            if (!oldest.closeIfIdle()) {
                open.add(oldest);
            }
        }
    }

    synchronized void retired(CachedFile file) {
        open.remove(file);
    }
}
