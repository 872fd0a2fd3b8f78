package dev.sololog.schema.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.sololog.schema.Effort;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the changes from a writer's file to a reader's that would make data unreadable, or read as something else. Fields match by number. */
final class ProtobufChanges {
    private static final int MAX_PROBLEMS = 100;

    private final Effort effort;
    private final Set<String> seen = new HashSet<>();
    private final List<String> problems = new ArrayList<>();

    ProtobufChanges(Effort effort) {
        this.effort = effort;
    }

    List<String> problems(FileDescriptor reader, FileDescriptor writer) {
        if (!reader.getPackage().equals(writer.getPackage())) {
            return List.of("The package is '" + writer.getPackage() + "' in the writer and '" + reader.getPackage()
                    + "' in the reader. Keep it.");
        }
        compareAll(reader.getMessageTypes(), writer.getMessageTypes());
        return problems;
    }

    private void compareAll(List<Descriptor> readers, List<Descriptor> writers) {
        Map<String, Descriptor> byName = readers.stream().collect(Collectors.toMap(Descriptor::getName, each -> each));
        for (Descriptor writer : writers) {
            Descriptor reader = byName.get(writer.getName());
            if (reader != null) {
                compare(reader, writer);
            } else if (!writer.getOptions().getMapEntry()) {
                report(writer, "the reader lacks this message. Keep it.");
            }
        }
    }

    private void compare(Descriptor reader, Descriptor writer) {
        if (seen.add(reader.getFullName() + " " + writer.getFullName())) {
            effort.deeper(() -> {
                for (FieldDescriptor written : writer.getFields()) {
                    FieldDescriptor read = reader.findFieldByNumber(written.getNumber());
                    if (read != null) {
                        compare(read, written);
                    } else if (written.isRequired()) {
                        report(written, "the reader lacks this required field. Keep it.");
                    }
                }
                reader.getFields().stream()
                        .filter(read -> read.isRequired() && writer.findFieldByNumber(read.getNumber()) == null)
                        .forEach(read -> report(
                                read, "the reader requires this field, which the writer lacks. Make it optional."));
                writer.getRealOneofs().forEach(oneOf -> checkSplit(oneOf, reader));
                reader.getRealOneofs().forEach(oneOf -> checkMerge(oneOf, writer));
                compareAll(reader.getNestedTypes(), writer.getNestedTypes());
                return true;
            });
        }
    }

    /** A oneof's name is not in the data, so a renamed one is known by the fields that it keeps. */
    private void checkSplit(OneofDescriptor oneOf, Descriptor reader) {
        Stream.concat(
                        reader.getRealOneofs().stream()
                                .filter(each -> each.getName().equals(oneOf.getName())),
                        oneOf.getFields().stream()
                                .map(field -> oneOfIn(reader, field))
                                .filter(Objects::nonNull))
                .findFirst()
                .ifPresent(successor -> oneOf.getFields().stream()
                        .filter(field -> !successor.equals(oneOfIn(reader, field)))
                        .forEach(field -> report(
                                field, "the reader's oneof lacks this field, and would look unset. Keep it there.")));
    }

    private static @Nullable OneofDescriptor oneOfIn(Descriptor reader, FieldDescriptor written) {
        FieldDescriptor read = reader.findFieldByNumber(written.getNumber());
        return read == null ? null : read.getRealContainingOneof();
    }

    /** Of fields that were written together, a oneof keeps only the last. */
    private void checkMerge(OneofDescriptor oneOf, Descriptor writer) {
        long origins = oneOf.getFields().stream()
                .map(field -> writer.findFieldByNumber(field.getNumber()))
                .filter(Objects::nonNull)
                .map(field -> field.getRealContainingOneof() == null ? field : field.getRealContainingOneof())
                .distinct()
                .count();
        if (origins > 1) {
            report(
                    oneOf,
                    "this oneof joins fields that the writer can set together. Move at most one field into a oneof, and only into a new one.");
        }
    }

    private void compare(FieldDescriptor read, FieldDescriptor written) {
        effort.step();
        boolean areMaps = read.isMapField() && written.isMapField();
        if (!areMaps && !encodingOf(read).equals(encodingOf(written))) {
            report(
                    read,
                    "the writer's " + typeOf(written) + " cannot be read as " + typeOf(read)
                            + ". Keep the type, or use a new field number.");
        } else if (read.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
            compare(read.getMessageType(), written.getMessageType());
        }
        if (read.isRequired() && !written.isRequired()) {
            report(read, "the reader requires this field, which the writer may leave out. Make it optional.");
        } else if (isNumber(read)
                && (written.isPacked() || (hasLabel(read) && hasLabel(written)))
                && read.isRepeated() != written.isRepeated()) {
            report(
                    read,
                    "a number is repeated in one and not in the other, and those are encoded differently. Use a new field number.");
        }
    }

    private static boolean isNumber(FieldDescriptor field) {
        return field.getLiteType().isPackable();
    }

    private static boolean hasLabel(FieldDescriptor field) {
        return field.isRepeated() || (field.hasPresence() && field.getRealContainingOneof() == null);
    }

    /** The same for types that can read each other. */
    private static String encodingOf(FieldDescriptor field) {
        return switch (field.getType()) {
            case INT32, INT64, UINT32, UINT64, BOOL, ENUM -> "varint";
            case SINT32, SINT64 -> "zigzag";
            case STRING, BYTES -> "bytes";
            case FIXED32, SFIXED32 -> "fixed32";
            case FIXED64, SFIXED64 -> "fixed64";
            // A message may move to another package, and is then compared field by field.
            case MESSAGE, GROUP ->
                field.getType()
                        + ("." + typeOf(field))
                                .substring(packageOf(field.getMessageType()).length());
            default -> typeOf(field);
        };
    }

    private static String packageOf(Descriptor type) {
        return type.getFile().getPackage().isEmpty() ? "" : "." + type.getFile().getPackage();
    }

    private static String typeOf(FieldDescriptor field) {
        return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
                ? field.getMessageType().getFullName()
                : Scalars.nameOf(field.getType().toProto());
    }

    private void report(GenericDescriptor place, String problem) {
        if (problems.size() < MAX_PROBLEMS) {
            problems.add("At " + place.getFullName() + ", " + problem);
        }
    }
}
