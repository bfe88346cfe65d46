# SPDX-License-Identifier: BSD-2-Clause
apiVersion: v1
kind: ConfigMap
metadata: { name: page }
data: { greeting: first }
---
apiVersion: v1
kind: Secret
metadata: { name: key }
data: { bytes: AP8KgA== }
---
apiVersion: v1
kind: Pod
metadata: { name: plain }
spec:
  terminationGracePeriodSeconds: 1
  containers:
    - { name: web, image: "web:image", imagePullPolicy: Never }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 2
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      runtimeClassName: chaos
      terminationGracePeriodSeconds: 1
      securityContext: { fsGroup: 50, seccompProfile: { type: RuntimeDefault } }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          labelSelector: { matchLabels: { app: web } }
      volumes:
        - { name: site, emptyDir: { sizeLimit: 16Mi } }
        - { name: page, configMap: { name: page } }
        - { name: key, secret: { secretName: key, defaultMode: 0440 } }
        - { name: host, hostPath: { path: /srv/pods, type: DirectoryOrCreate } }
      initContainers:
        - name: fill
          image: box:image
          imagePullPolicy: Never
          command: [sh, -c, "mkdir -p /site/pages; hostname >/site/pages/index.html; echo filled >/dev/termination-log"]
          resources: { limits: { memory: 16Mi } }
          volumeMounts:
            - { name: site, mountPath: /site }
      containers:
        - name: server
          image: box:image
          imagePullPolicy: Never
          command: [sh, -c, "httpd -p 127.0.0.1:81 -h /pages; exec httpd -f -p 8080 -h /pages"]
          resources: { limits: { memory: 32Mi } }
          readinessProbe: { httpGet: { port: 8080 }, timeoutSeconds: 10 }
          volumeMounts:
            - { name: site, mountPath: /pages, subPath: pages }
            - { name: host, mountPath: /host, subPath: part }
        - name: beside
          image: web:image
          imagePullPolicy: Never
          command: [sh, -c, 'echo "in $(cat /sys/hypervisor/type)"; exec sleep 9999']
          resources: { limits: { memory: 32Mi } }
          securityContext:
            runAsUser: 1000
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          startupProbe: { exec: { command: [wget, -qO-, "127.0.0.1:81"] }, timeoutSeconds: 30 }
          volumeMounts:
            - { name: page, mountPath: /page }
            - { name: page, mountPath: /etc/greeting, subPath: greeting }
            - { name: key, mountPath: /key }
