package dev.sololog.schema.protobuf;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Label;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.MessageOptions;
import com.google.protobuf.DescriptorProtos.MethodDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.ExtendElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.GroupElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.RpcElement;
import com.squareup.wire.schema.internal.parser.ServiceElement;
import com.squareup.wire.schema.internal.parser.TypeElement;
import dev.sololog.schema.Effort;
import dev.sololog.schema.SchemaException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kotlin.ranges.IntRange;
import org.jspecify.annotations.Nullable;

/** Makes the descriptor that {@code protoc} would of a parsed file. Messages keep their order, since records name them by it. */
final class TextToDescriptor {
    /** What the parser gives for {@code max}, in an enum too. */
    static final int MAX_FIELD_NUMBER = (1 << 29) - 1;

    private static final Pattern MAP = Pattern.compile("map<\\s*(\\S+?)\\s*,\\s*(\\S+?)\\s*>");
    private static final Comparator<Location> IN_TEXT_ORDER =
            Comparator.comparingInt(Location::getLine).thenComparingInt(Location::getColumn);

    private final ProtoFileElement file;
    private final Options options;

    /** Null in the first pass, which only finds the file's own names. */
    private final @Nullable Symbols symbols;

    TextToDescriptor(ProtoFileElement file, Options options, @Nullable Symbols symbols) {
        this.file = file;
        this.options = options;
        this.symbols = symbols;
    }

    static List<String> importsOf(ProtoFileElement file) {
        return Stream.of(file.getImports(), file.getPublicImports(), file.getWeakImports())
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    FileDescriptorProto convert(String name) {
        String scope = requireNonNullElse(file.getPackageName(), "");
        FileDescriptorProto.Builder out =
                FileDescriptorProto.newBuilder().setName(name).addAllDependency(importsOf(file));
        if (!scope.isEmpty()) {
            out.setPackage(scope);
        }
        if (file.getSyntax() == Syntax.PROTO_3) {
            out.setSyntax("proto3");
        }
        file.getPublicImports()
                .forEach(path -> out.addPublicDependency(out.getDependencyList().indexOf(path)));
        options.set(file.getOptions(), scope, out::getOptionsBuilder);
        for (TypeElement type : file.getTypes()) {
            if (type instanceof MessageElement message) {
                out.addMessageType(message(message, scope));
            } else {
                out.addEnumType(enumOf((EnumElement) type, scope));
            }
        }
        file.getExtendDeclarations().forEach(extend -> out.addAllExtension(extensions(extend, scope)));
        file.getServices().forEach(service -> out.addService(service(service, scope)));
        return out.build();
    }

    private DescriptorProto message(MessageElement message, String outer) {
        String scope = Effort.requireShortName(Symbols.join(outer, message.getName()));
        if (scope.chars().filter(c -> c == '.').count() > Effort.MAX_NESTING / 3) {
            throw new SchemaException("Its messages are nested over " + Effort.MAX_NESTING / 3 + " levels deep.");
        }
        DescriptorProto.Builder out = DescriptorProto.newBuilder().setName(message.getName());
        options.set(message.getOptions(), scope, out::getOptionsBuilder);
        Map<Location, Runnable> members = new TreeMap<>(IN_TEXT_ORDER);
        message.getNestedTypes()
                .forEach(type -> members.put(type.getLocation(), () -> {
                    if (type instanceof MessageElement nested) {
                        out.addNestedType(message(nested, scope));
                    } else {
                        out.addEnumType(enumOf((EnumElement) type, scope));
                    }
                }));
        addFields(members, out, message.getFields(), message.getGroups(), scope, -1);
        for (OneOfElement oneOf : message.getOneOfs()) {
            addFields(members, out, oneOf.getFields(), oneOf.getGroups(), scope, out.getOneofDeclCount());
            options.set(
                    oneOf.getOptions(), scope, out.addOneofDeclBuilder().setName(oneOf.getName())::getOptionsBuilder);
        }
        members.values().forEach(Runnable::run);
        // Each optional field of proto3 is alone in a oneof, and those come last.
        out.getFieldBuilderList().stream()
                .filter(FieldDescriptorProto.Builder::getProto3Optional)
                .forEach(field -> {
                    field.setOneofIndex(out.getOneofDeclCount());
                    out.addOneofDeclBuilder().setName("_" + field.getName());
                });
        message.getExtendDeclarations().forEach(extend -> out.addAllExtension(extensions(extend, scope)));
        message.getExtensions()
                .forEach(each -> each.getValues()
                        .forEach(value -> out.addExtensionRangeBuilder()
                                .setStart(rangeOf(value).getFirst())
                                .setEnd(rangeOf(value).getLast() + 1)));
        message.getReserveds()
                .forEach(each -> each.getValues().forEach(value -> {
                    if (value instanceof String name) {
                        out.addReservedName(name);
                    } else {
                        out.addReservedRangeBuilder()
                                .setStart(rangeOf(value).getFirst())
                                .setEnd(rangeOf(value).getLast() + 1);
                    }
                }));
        Reservations reserved = new Reservations(scope, message.getReserveds());
        out.getFieldList().forEach(field -> reserved.requireFree(field.getName(), field.getNumber()));
        return out.build();
    }

    static IntRange rangeOf(Object value) {
        return value instanceof Integer one ? new IntRange(one, one) : (IntRange) value;
    }

    private void addFields(
            Map<Location, Runnable> members,
            DescriptorProto.Builder out,
            List<FieldElement> fields,
            List<GroupElement> groups,
            String scope,
            int oneOf) {
        Consumer<FieldDescriptorProto.Builder> add =
                field -> out.addField(oneOf < 0 ? field : field.setOneofIndex(oneOf));
        fields.forEach(field -> members.put(field.getLocation(), () -> add.accept(field(field, scope, out))));
        groups.forEach(group -> members.put(group.getLocation(), () -> add.accept(group(group, scope, out))));
    }

    private FieldDescriptorProto.Builder field(FieldElement field, String scope, DescriptorProto.Builder owner) {
        FieldDescriptorProto.Builder out = FieldDescriptorProto.newBuilder()
                .setName(field.getName())
                .setNumber(field.getTag())
                .setLabel(labelOf(field.getLabel()));
        Matcher map = MAP.matcher(field.getType());
        if (map.matches()) {
            String entry = entryNameOf(field.getName());
            DescriptorProto.Builder pair = owner.addNestedTypeBuilder()
                    .setName(entry)
                    .setOptions(MessageOptions.newBuilder().setMapEntry(true));
            setType(
                    pair.addFieldBuilder().setName("key").setNumber(1).setLabel(Label.LABEL_OPTIONAL),
                    map.group(1),
                    scope);
            setType(
                    pair.addFieldBuilder().setName("value").setNumber(2).setLabel(Label.LABEL_OPTIONAL),
                    map.group(2),
                    scope);
            out.setLabel(Label.LABEL_REPEATED)
                    .setType(FieldDescriptorProto.Type.TYPE_MESSAGE)
                    .setTypeName("." + Symbols.join(scope, entry));
        } else {
            setType(out, field.getType(), scope);
        }
        if (file.getSyntax() == Syntax.PROTO_3
                && String.valueOf(field.getLabel()).equals("OPTIONAL")) {
            out.setProto3Optional(true);
        }
        if (field.getDefaultValue() != null) {
            out.setDefaultValue(
                    out.hasType()
                            ? Literals.defaultOf(out.getType(), field.getDefaultValue())
                            : field.getDefaultValue());
        }
        if (field.getJsonName() != null) {
            out.setJsonName(Literals.textOf(field.getJsonName()));
        }
        options.set(field.getOptions(), scope, out::getOptionsBuilder);
        return out;
    }

    private FieldDescriptorProto.Builder group(GroupElement group, String scope, DescriptorProto.Builder owner) {
        String inner = Effort.requireShortName(Symbols.join(scope, group.getName()));
        DescriptorProto.Builder body = owner.addNestedTypeBuilder().setName(group.getName());
        group.getFields().forEach(field -> body.addField(field(field, inner, body)));
        return FieldDescriptorProto.newBuilder()
                .setName(group.getName().toLowerCase(Locale.ROOT))
                .setNumber(group.getTag())
                .setLabel(labelOf(group.getLabel()))
                .setType(FieldDescriptorProto.Type.TYPE_GROUP)
                .setTypeName("." + inner);
    }

    private static Label labelOf(@Nullable Object label) {
        return switch (String.valueOf(label)) {
            case "REQUIRED" -> Label.LABEL_REQUIRED;
            case "REPEATED" -> Label.LABEL_REPEATED;
            default -> Label.LABEL_OPTIONAL;
        };
    }

    static String entryNameOf(String field) {
        return Stream.of(field.split("_"))
                        .filter(word -> !word.isEmpty())
                        .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
                        .collect(joining())
                + "Entry";
    }

    private void setType(FieldDescriptorProto.Builder field, String name, String scope) {
        FieldDescriptorProto.Type scalar = Scalars.BY_NAME.get(name);
        if (scalar != null) {
            field.setType(scalar);
        } else if (symbols != null) {
            field.setTypeName(qualify(name, scope))
                    .setType(
                            symbols.sortOf(field.getTypeName().substring(1)) == Symbols.Sort.ENUM
                                    ? FieldDescriptorProto.Type.TYPE_ENUM
                                    : FieldDescriptorProto.Type.TYPE_MESSAGE);
        }
    }

    private String qualify(String name, String scope) {
        String full = symbols == null ? name : symbols.resolve(scope, name);
        if (full == null) {
            throw new SchemaException("The type " + name + " in '" + scope
                    + "' is not declared. Import its file, and list that as a reference.");
        }
        return "." + full;
    }

    private List<FieldDescriptorProto> extensions(ExtendElement extend, String scope) {
        return extend.getFields().stream()
                .map(field -> field(field, scope, DescriptorProto.newBuilder())
                        .setExtendee(qualify(extend.getName(), scope))
                        .build())
                .toList();
    }

    private EnumDescriptorProto enumOf(EnumElement type, String scope) {
        EnumDescriptorProto.Builder out =
                EnumDescriptorProto.newBuilder().setName(Effort.requireShortName(type.getName()));
        options.set(type.getOptions(), scope, out::getOptionsBuilder);
        Reservations reserved = new Reservations(Symbols.join(scope, type.getName()), type.getReserveds());
        type.getConstants().forEach(each -> reserved.requireFree(each.getName(), each.getTag()));
        type.getConstants()
                .forEach(each -> options.set(
                        each.getOptions(),
                        scope,
                        out.addValueBuilder().setName(each.getName()).setNumber(each.getTag())::getOptionsBuilder));
        type.getReserveds()
                .forEach(each -> each.getValues().forEach(value -> {
                    if (value instanceof String name) {
                        out.addReservedName(name);
                    } else {
                        out.addReservedRangeBuilder()
                                .setStart(rangeOf(value).getFirst())
                                .setEnd(
                                        rangeOf(value).getLast() == MAX_FIELD_NUMBER
                                                ? Integer.MAX_VALUE
                                                : rangeOf(value).getLast());
                    }
                }));
        return out.build();
    }

    private ServiceDescriptorProto service(ServiceElement service, String scope) {
        ServiceDescriptorProto.Builder out =
                ServiceDescriptorProto.newBuilder().setName(Effort.requireShortName(service.getName()));
        options.set(service.getOptions(), scope, out::getOptionsBuilder);
        for (RpcElement rpc : service.getRpcs()) {
            MethodDescriptorProto.Builder method = out.addMethodBuilder()
                    .setName(rpc.getName())
                    .setInputType(qualify(rpc.getRequestType(), scope))
                    .setOutputType(qualify(rpc.getResponseType(), scope))
                    .setClientStreaming(rpc.getRequestStreaming())
                    .setServerStreaming(rpc.getResponseStreaming());
            options.set(rpc.getOptions(), scope, method::getOptionsBuilder);
        }
        return out.build();
    }
}
