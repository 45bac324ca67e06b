apiVersion: v2
name: rocpulse
description: Telemetry for AMD GPU nodes, with pod attribution and kernel rates
version: 0.1.0
appVersion: "0.1.0"
