package dev.sololog.system;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A certificate for 127.0.0.1 that is its own authority, in PEM files.
 *
 * @param keyStore the key and the certificate together
 */
public record SelfSigned(Path key, Path certificate, Path keyStore) {
    /** Makes one whose subject is {@code CN=name}. */
    public static SelfSigned make(Path folder, String name) throws IOException {
        Files.createDirectories(folder);
        SelfSigned made = new SelfSigned(
                folder.resolve(name + ".key"), folder.resolve(name + ".crt"), folder.resolve(name + ".pem"));
        Command.of("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", "/CN=" + name)
                .with("-addext", "subjectAltName=IP:127.0.0.1")
                .with("-keyout", made.key.toString(), "-out", made.certificate.toString())
                .run()
                .succeeded();
        Files.writeString(made.keyStore, Files.readString(made.key) + Files.readString(made.certificate));
        return made;
    }
}
