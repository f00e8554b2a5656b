# Runs the image of the Containerfile beside this file, and only with the code that one lock describes.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 2
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers:
        - name: shop
          image: example.com/shop:1.0
          env:
            # Fill this in for each build: `jlaunch --lock` prints it, and so does `sha256sum jlaunch.lock`.
            - name: JLAUNCH_LOCK_SHA256
              value: "LOCK_SHA256"
            - name: JLAUNCH_OPTS
              value: "-XX:MaxRAMPercentage=75"
            - name: JLAUNCH_LOG
              value: json
          resources:
            limits:
              cpu: "1"
              memory: 512Mi
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
