# SPDX-License-Identifier: BSD-2-Clause
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: chaos
handler: chaos
overhead:
  podFixed:
    memory: 34Mi
