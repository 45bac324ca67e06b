package io.rocpulse.e2e.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.rocpulse.e2e.Child;
import io.rocpulse.e2e.Components;
import io.rocpulse.e2e.Http;
import io.rocpulse.e2e.Prometheus;
import io.rocpulse.e2e.Rocpulse;
import io.rocpulse.e2e.RunningDaemon;
import io.rocpulse.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The Helm chart, through the real Helm. {@code .ci/slow} puts it on an API server. */
class ChartIT {
    private static final Path CHART = Project.path("config/kubernetes/rocpulse");
    private static final Path EVERYTHING =
            Project.path("agent/src/test/resources/io/rocpulse/e2e/deploy/everything.yaml");
    private static final String POD = "/spec/template/spec";
    private static final String CONTAINER = POD + "/containers/0";

    @TempDir
    Path folder;

    @Test
    void passesLintAndHasTheProgramsVersion() throws IOException {
        helm("lint", "--strict", CHART).outOfSuccess();
        helm("lint", "--strict", CHART, "-f", EVERYTHING).outOfSuccess();

        String version = new Rocpulse(folder).run("--version").outOfSuccess().strip();
        assertThat(render().get("DaemonSet").at(CONTAINER + "/image").asText()).isEqualTo(version.replace(' ', ':'));
    }

    @Test
    void thePlainManifestIsCurrent() {
        String path = "PATH=" + Components.path("helm/bin") + ":/usr/bin";

        assertThat(Project.path("config/kubernetes/rocpulse.yaml"))
                .as("run config/kubernetes/make-manifest")
                .hasContent(Child.run("env", path, Project.path("config/kubernetes/make-manifest"))
                        .outOfSuccess());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "atach.enabled=true",
                "otlp.protocol=json",
                "otlp.endpoint=collector:4318",
                "attach.terminationGracePeriodSeconds=30",
                "resources.limits.amd\\.com/gpu=1"
            })
    void theSchemaRefuses(String value) {
        Child.Result result = helm("template", CHART, "--set", value);

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.err()).contains("schema");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            settings.rocprof.enabled=true,devices.enabled=true | needs attach.enabled
            settings.state-dir=/tmp,attach.enabled=true        | attach.hostStateDir
            settings.poll\\.interval=500ms                     | nest the parts of poll.interval
            settings.http.auth\\.username=ops                  | nest the parts of auth.username
            """)
    void settingsThatWouldLoseTheLedgerOrStopTheDaemonAreRefused(String values, String message) {
        Child.Result result = helm("template", CHART, "--set", values);

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.err()).contains(message);
    }

    @Test
    void eachSwitchAddsOnlyItsOwnPrivileges() throws IOException {
        JsonNode bare = render("--set", "owners.enabled=false").get("DaemonSet");
        assertThat(bare.toString()).doesNotContain("hostPID", "hostPath", "runAsUser", "\"add\"", "\"privileged\"");

        JsonNode usual = render().get("DaemonSet");
        assertThat(usual.at(POD + "/hostPID").asBoolean()).isTrue();
        assertThat(hostPaths(usual)).containsExactly("/var/lib/kubelet/pod-resources", "/var/log/containers");
        assertThat(usual.toString()).doesNotContain("\"add\"", "\"privileged\"");

        JsonNode attach =
                render("--set", "owners.enabled=false,attach.enabled=true").get("DaemonSet");
        assertThat(attach.at(POD + "/hostPID").asBoolean()).isTrue();
        assertThat(hostPaths(attach)).containsExactly("/var/lib/rocpulse");
        assertThat(attach.at(CONTAINER + "/securityContext/capabilities/add"))
                .extracting(capability -> "CAP_" + capability.asText())
                .containsExactlyElementsOf(
                        List.of(Units.attachDropIn().get("AmbientCapabilities").split(" ", -1)));
        assertThat(attach.at(POD + "/terminationGracePeriodSeconds").asText())
                .isEqualTo(Units.attachDropIn().get("TimeoutStopSec"));

        assertThat(render("-f", EVERYTHING).toString())
                .doesNotContain("ROCP_TOOL_ATTACH=", "\"ROCP_TOOL_ATTACH\"", "\"amd.com/gpu\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            devices.enabled=false                                 | false
            devices.enabled=true                                  | true
            devices.enabled=true,settings.amdsmi.library=/opt/lib | true
            devices.enabled=true,settings.amdsmi.events=false     | false
            """)
    void openingTheDevicesCountsTheirEventsUnlessTheSettingsSayNo(String values, boolean events) throws IOException {
        String settings = render("--set", values)
                .get("ConfigMap")
                .at("/data/rocpulse.conf")
                .asText();

        assertThat(new YAMLMapper()
                        .readTree(settings)
                        .at("/rocpulse/amdsmi/events")
                        .asBoolean())
                .isEqualTo(events);
    }

    @Test
    void theDaemonStartsWithTheChartsSettingsAndSecrets() throws IOException {
        Map<String, JsonNode> objects = render("-f", EVERYTHING);
        for (JsonNode mount : objects.get("DaemonSet").at(CONTAINER + "/volumeMounts")) {
            String path = mount.get("mountPath").asText();
            if (path.startsWith("/etc/rocpulse-secrets/")) {
                writeSecret(folder.resolve(path.substring(1)));
            }
        }
        Path settings = Files.writeString(
                folder.resolve("rocpulse.conf"),
                objects.get("ConfigMap")
                        .at("/data/rocpulse.conf")
                        .asText()
                        .replace("\"/etc/", "\"" + folder + "/etc/"));

        try (RunningDaemon daemon = new Rocpulse(folder.resolve("state"))
                .set("otlp.endpoint", "https://127.0.0.1:" + Http.freePort())
                .start("--demo", "--config", settings)) {
            assertThat(daemon.url().getScheme()).isEqualTo("https");
        }
        assertThat(objects.get("DaemonSet").findValuesAsText("scheme")).containsExactly("HTTPS", "HTTPS", "HTTPS");
    }

    @Test
    void thePrometheusRuleHoldsTheProjectsRules() throws IOException {
        Path rules = Files.writeString(
                folder.resolve("rules.yml"),
                render("-f", EVERYTHING).get("PrometheusRule").get("spec").toString());
        YAMLMapper yaml = new YAMLMapper();

        assertThat(yaml.readTree(rules.toFile()))
                .isEqualTo(yaml.readTree(
                        Project.path("config/prometheus/rules.yml").toFile()));
    }

    /** The target is labelled as the Prometheus Operator would label it, before the ServiceMonitor's own rules. */
    @Test
    void ownerLabelsSurviveTheServiceMonitor() throws IOException {
        JsonNode endpoint = render("-f", EVERYTHING).get("ServiceMonitor").at("/spec/endpoints/0");
        String relabelings = endpoint.get("relabelings")
                .toString()
                .replace("sourceLabels", "source_labels")
                .replace("targetLabel", "target_label");
        try (RunningDaemon daemon = new Rocpulse(folder).start("--demo");
                Prometheus prometheus = new Prometheus(folder.resolve("prometheus"), """
                        scrape_configs:
                          - job_name: rocpulse
                            scrape_interval: 1s
                            honor_labels: %s
                            relabel_configs: %s
                            static_configs:
                              - targets: ['%s']
                                labels: {namespace: ours, pod: ours, container: ours, __meta_kubernetes_pod_node_name: n1}
                        """.formatted(
                        endpoint.get("honorLabels"), relabelings, daemon.url().getAuthority()))) {
            Child.patiently()
                    .until(() -> prometheus.query("amdgpu_workload_info").has("amdgpu_workload_info"));

            assertThat(prometheus
                            .query("amdgpu_workload_info{instance='n1', gpu=~'6|7'}")
                            .samples())
                    .extracting(sample -> sample.label("namespace") + "/" + sample.label("slurm_job"))
                    .containsExactlyInAnyOrder("/4711", "/4712", "notebooks/");
            assertThat(prometheus.query("amdgpu_power_watts{pod=''}").samples()).hasSize(8);
        }
    }

    /** With every key that the chart's values promise for any of its Secrets. */
    private static void writeSecret(Path secret) throws IOException {
        Files.createDirectories(secret);
        Child.run(
                        "openssl",
                        "req",
                        "-x509",
                        "-newkey",
                        "ec",
                        "-pkeyopt",
                        "ec_paramgen_curve:P-256",
                        "-nodes",
                        "-subj",
                        "/CN=test",
                        "-keyout",
                        secret.resolve("tls.key"),
                        "-out",
                        secret.resolve("tls.crt"))
                .outOfSuccess();
        Files.copy(secret.resolve("tls.crt"), secret.resolve("ca.crt"));
        Files.writeString(secret.resolve("token"), "a-token-for-this-test");
    }

    private static List<String> hostPaths(JsonNode daemonSet) {
        return daemonSet.findValues("hostPath").stream()
                .map(volume -> volume.get("path").asText())
                .toList();
    }

    private static Map<String, JsonNode> render(Object... options) throws IOException {
        List<Object> arguments = new ArrayList<>(List.of("template", "rocpulse", CHART));
        arguments.addAll(List.of(options));
        Map<String, JsonNode> byKind = new HashMap<>();
        new YAMLMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(helm(arguments.toArray()).outOfSuccess())
                .forEachRemaining(object -> byKind.put(object.path("kind").asText(), object));
        return byKind;
    }

    private static Child.Result helm(Object... arguments) {
        List<Object> command = new ArrayList<>(List.of(Components.path("helm/bin/helm")));
        command.addAll(List.of(arguments));
        return Child.run(command.toArray());
    }
}
