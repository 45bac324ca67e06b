package io.rocpulse.trace;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Writes a rocpd database with the columns that matter, for an MI300X as node 2 (row 3). */
public final class RocpdFile {
    private static final String SCHEMA = """
            CREATE TABLE rocpd_metadata (tag, value);
            CREATE TABLE rocpd_string (guid DEFAULT 'g', id, string);
            CREATE TABLE rocpd_info_node (guid DEFAULT 'g', id, hostname);
            CREATE TABLE rocpd_info_agent (guid DEFAULT 'g', id, nid, type, absolute_index, logical_index, name, product_name, extdata);
            CREATE TABLE rocpd_info_kernel_symbol (guid DEFAULT 'g', id, display_name, kernel_name);
            CREATE TABLE rocpd_kernel_dispatch (guid DEFAULT 'g', id, agent_id DEFAULT 3, kernel_id, dispatch_id, start, "end", event_id);
            CREATE TABLE rocpd_memory_copy (guid DEFAULT 'g', name_id, src_agent_id, dst_agent_id, start, "end", size);
            CREATE TABLE rocpd_event (guid DEFAULT 'g', id, category_id, extdata);
            CREATE TABLE rocpd_region (guid DEFAULT 'g', name_id, event_id, start, "end");
            CREATE TABLE rocpd_sample (guid DEFAULT 'g', id, timestamp);
            CREATE TABLE rocpd_info_pmc (guid DEFAULT 'g', id, agent_id DEFAULT 3, name);
            CREATE TABLE rocpd_pmc_event (guid DEFAULT 'g', event_id, pmc_id, value %s);
            CREATE VIEW rocpd_info_process AS SELECT json('reading the environment fails') AS environment;
            INSERT INTO rocpd_metadata VALUES ('schema_version', '%s');
            INSERT INTO rocpd_info_node VALUES ('g', 1, 'node-1');
            INSERT INTO rocpd_info_agent VALUES ('g', 1, 1, 'CPU', 0, 0, 'AMD EPYC', 'AMD EPYC', '{}'),
              ('g', 3, 1, 'GPU', 2, 2, 'gfx942', 'AMD Instinct MI300X',
               '{"location_id":1280,"domain":0,"gpu_id":40100,"cu_count":304,"num_xcc":8,"max_engine_clk_fcompute":2100}');
            """;

    private RocpdFile() {}

    public static Path write(Path file, String version, String rows) throws SQLException {
        String spmColumns = switch (version) {
            case "3.0.3", "3.0.4" -> ", sample_id, xcc, shader_engine, instance";
            case "3.0.5" -> ", sample_id";
            default -> "";
        };
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
                Statement statement = database.createStatement()) {
            statement.executeUpdate("BEGIN;" + SCHEMA.formatted(spmColumns, version) + rows + "COMMIT;");
        }
        return file;
    }
}
