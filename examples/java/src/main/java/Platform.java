import com.example.cdkprivateeks.*;
import java.util.List;
import software.amazon.awscdk.App;
import software.amazon.awscdk.Environment;
import software.amazon.awscdk.Stack;
import software.amazon.awscdk.services.ec2.InstanceType;
import software.amazon.awscdk.services.ec2.Peer;
import software.amazon.awscdk.services.ec2.Port;
import software.amazon.awscdk.services.eks_v2.KubernetesVersion;
import software.amazon.awscdk.services.iam.Role;

public final class Platform {
    public static void main(String[] args) {
        App app = new App();
        Stack stack = Stack.Builder.create(app, "platform")
                .env(Environment.builder().account("123456789012").region("eu-west-1").build())
                .build();

        ExistingNetwork network = ExistingNetwork.Builder.create(stack, "Network")
                .vpcId("vpc-0a1b2c3d4e5f60718")
                .privateSubnetIds(List.of("subnet-0a000000000000002", "subnet-0b000000000000003"))
                .publicSubnetIds(List.of("subnet-0ed9e000000000001"))
                .snapshot(VpcSnapshot.fromPath("../vpc.json"))
                .build();
        PrivateCluster cluster = PrivateCluster.Builder.create(stack, "Cluster")
                .network(network)
                .version(KubernetesVersion.V1_36)
                .admins(List.of(Role.fromRoleName(stack, "Admin", "platform-admin")))
                .build();
        NodeGroup general = cluster.addNodeGroup("general", NodeGroupOptions.builder()
                .instanceTypes(List.of(new InstanceType("m6i.xlarge")))
                .minSize(2)
                .maxSize(6)
                .build());
        general.getConnections().allowFrom(Peer.ipv4("10.0.0.0/8"), Port.tcp(9000));

        ClusterLoadBalancer ingress = cluster.addLoadBalancer("Ingress", LoadBalancerOptions.builder()
                .privateIps(List.of("10.40.0.10"))
                .allowFrom(List.of("10.0.0.0/8"))
                .allZones(true)
                .build());
        ingress.addListener("Https", ListenerOptions.builder()
                .port(443)
                .target(ListenerTarget.nodePort(general, 30443))
                .build());

        app.synth();
    }
}
