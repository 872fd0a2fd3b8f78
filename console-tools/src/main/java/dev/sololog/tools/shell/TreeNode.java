package dev.sololog.tools.shell;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A place in the tree. Its data and children are asked of the broker each time they are wanted. */
record TreeNode(Supplier<@Nullable Object> data, Supplier<Map<String, TreeNode>> children) {
    static TreeNode leaf(Supplier<@Nullable Object> data) {
        return new TreeNode(data, Map::of);
    }

    static TreeNode folder(Map<String, TreeNode> children) {
        return new TreeNode(() -> null, () -> new TreeMap<>(children));
    }

    /** A folder with one child for each item, in the items' order. */
    static <T> TreeNode each(Supplier<Collection<T>> items, Function<T, ?> name, Function<T, TreeNode> child) {
        return new TreeNode(() -> null, () -> {
            Map<String, TreeNode> children = new LinkedHashMap<>();
            items.get().forEach(item -> children.put(String.valueOf(name.apply(item)), child.apply(item)));
            return children;
        });
    }
}
