package dev.sololog.schema;

import static dev.sololog.schema.SchemaType.PROTOBUF;
import static dev.sololog.schema.Schemas.effort;
import static dev.sololog.schema.Schemas.parse;
import static dev.sololog.schema.Schemas.quoted;
import static dev.sololog.schema.Schemas.roundTrip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProtobufTest {
    private static final String HEAD = "syntax = 'proto3'; package shop; ";

    /** As it is printed. */
    private static final String EVERYTHING = quoted("""
syntax = 'proto3';
package shop;

import 'confluent/meta.proto';
import 'google/protobuf/descriptor.proto';
import 'google/protobuf/timestamp.proto';
import 'google/type/money.proto';

option java_package = 'com.example';

message Order {
  option (owner) = 'säles';
  reserved 20 to 29;
  reserved 'old';
  message Line {
    sint64 count = 1 [json_name = 'n'];
  }
  map<string, Line> lines = 1;
  optional string note = 2 [deprecated = true, (confluent.field_meta) = { doc: 'a', tags: ['PII'] }];
  oneof payment {
    google.type.Money cash = 3;
    State state = 4;
  }
  repeated google.protobuf.Timestamp times = 5;
  message Last {
    bool flag = 1;
  }
}

enum State {
  NEW = 0;
  LOST = -1;
}

extend google.protobuf.MessageOptions {
  string owner = 50000;
}

service Shop {
  rpc Place (Order) returns (stream Order.Last);
}
""");

    @Test
    void aFileHasOneTextWhetherItCameAsTextOrAsADescriptor() {
        Schema schema = parse(PROTOBUF, "// A comment.\n" + EVERYTHING.replace("\n", " "));
        assertThat(schema.text()).isEqualTo(EVERYTHING);
        assertThat(parse(PROTOBUF, schema.serialized()).identity()).isEqualTo(EVERYTHING);
    }

    @Test
    void proto2KeepsItsDefaultsGroupsAndExtensions() {
        String text = parse(
                        PROTOBUF,
                        "message A { required string a = 1 [default = 'x\\'y']; optional bytes c = 3 [default = 'z']; repeated group G = 2 { optional int32 b = 1 [default = -3]; } extensions 100 to max; }")
                .text();
        assertThat(text)
                .contains(
                        "required string a = 1 [default = \"x\\\"y\"];",
                        "repeated group G = 2 {",
                        "[default = -3]",
                        "extensions 100 to max;");
        assertThat(parse(PROTOBUF, text).text()).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"any", "api", "duration", "empty", "field_mask", "struct", "type", "wrappers"})
    void googlesFilesAreBuiltIn(String name) {
        assertThat(parse(
                                PROTOBUF,
                                HEAD + "import 'google/protobuf/" + name
                                        + ".proto'; import 'confluent/type/decimal.proto'; message A { confluent.type.Decimal d = 1; }")
                        .text())
                .contains(name);
    }

    @Test
    void normalizingSortsFields() {
        assertThat(parse(PROTOBUF, HEAD + "message A { bool b = 2; .shop.A a = 1; }")
                        .normalizedText())
                .isEqualTo(parse(PROTOBUF, HEAD + "message A { A a = 1; bool b = 2; }")
                        .text());
    }

    @Test
    void aRecordNamesItsMessageByIndexes() {
        Schema schema = parse(PROTOBUF, EVERYTHING);
        assertThat(schema.fromJson("{}", null, effort())).containsExactly(0);
        // The map's entry is the second message in Order.
        assertThat(schema.fromJson(quoted("{'flag':true}"), "Last", effort())).containsExactly(4, 0, 4, 8, 1);
        assertThat(roundTrip(schema, "{'state':'LOST','times':['2026-01-01T00:00:00Z']}", "shop.Order"))
                .isEqualTo("{'lines':{},'state':'LOST','times':['2026-01-01T00:00:00Z']}");
        assertThatThrownBy(() -> schema.toJson(ByteBuffer.wrap(new byte[] {2, 18}), effort()))
                .hasMessageContaining("does not have");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
int32 a = 1; | bool b = 1; string c = 2; |
int32 a = 1; | sint32 a = 1; | int32 cannot be read as sint32
string a = 1; | repeated bytes a = 1; |
optional int32 a = 1; | repeated int32 a = 1; | encoded differently
message B {} | bool b = 1; | lacks this message
map<string, int32> a = 1; | map<string, string> b = 1; | int32 cannot be read as string
map<string, int32> a = 1; | bool b = 2; |
bool a = 1; bool b = 2; | oneof o { bool a = 1; bool b = 2; } | joins fields
oneof o { bool a = 1; bool b = 2; } | oneof o { bool a = 1; } | would look unset
oneof o { bool a = 1; bool b = 2; } | oneof renamed { bool a = 1; } | would look unset
oneof o { bool a = 1; bool b = 2; } | oneof renamed { bool a = 1; bool b = 2; } |
""")
    void fieldsMatchByNumber(String writer, String reader, String problem) {
        List<String> problems = parse(PROTOBUF, HEAD + "message A {" + reader + "}")
                .whyCannotRead(parse(PROTOBUF, HEAD + "message A {" + writer + "}"), effort());
        if (problem == null) {
            assertThat(problems).isEmpty();
        } else {
            assertThat(String.join(" ", problems)).contains(problem);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
message A { optional B b = 1; } | type B in 'A' is not declared
import '../../x.proto'; | Register that file
edition = '2023'; | proto2 or proto3
message A { optional bool a = 1; optional bool b = 1; } | already been used
option (nobody) = 1; | not declared
message A { reserved 2 to 9, 3; optional bool a = 4; } | In 'A', a = 4 uses a reserved
message A { reserved 'a'; oneof o { bool a = 1; } } | a = 1 uses a reserved
enum E { reserved 1; A = 0; B = 1; } | In 'E', B = 1 uses a reserved
""")
    void aBadFileIsRefused(String text, String problem) {
        assertThatThrownBy(() -> parse(PROTOBUF, text))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void deepNestingIsRefused() {
        for (int depth : List.of(50, 50_000)) {
            assertThatThrownBy(() -> parse(PROTOBUF, "message A {".repeat(depth) + "}".repeat(depth)))
                    .isInstanceOf(SchemaException.class)
                    .hasMessageContaining("nest");
        }
    }
}
