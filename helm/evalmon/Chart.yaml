apiVersion: v2
name: evalmon
description: A production monitor for LLM applications
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.30.0-0"
