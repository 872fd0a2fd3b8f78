package dev.sololog.tools.client;

import dev.sololog.tools.cli.Terminal;
import java.io.IOException;
import java.time.Duration;
import org.apache.kafka.clients.admin.Admin;

/** A command that works through the admin client. */
public abstract class AdminTool extends ClientTool {
    /** Refuses bad options before the broker is waited for. */
    protected void prepare() throws IOException {}

    protected abstract void administer(Admin admin, Terminal terminal) throws IOException;

    @Override
    protected final void talk(Terminal terminal) throws IOException {
        prepare();
        Admin admin = connection.admin(terminal);
        try {
            administer(admin, terminal);
        } finally {
            admin.close(Duration.ZERO);
        }
    }
}
