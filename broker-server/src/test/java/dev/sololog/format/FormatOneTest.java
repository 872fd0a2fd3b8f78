package dev.sololog.format;

class FormatOneTest extends StoredFolderChecks {
    FormatOneTest() {
        super("format-1");
    }
}
