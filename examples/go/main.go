package main

import (
	privateeks "example.com/cdk-private-eks-go/cdkprivateeks"
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awseksv2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/jsii-runtime-go"
)

func main() {
	defer jsii.Close()

	app := awscdk.NewApp(nil)
	stack := awscdk.NewStack(app, jsii.String("platform"), &awscdk.StackProps{
		Env: &awscdk.Environment{Account: jsii.String("123456789012"), Region: jsii.String("eu-west-1")},
	})

	network := privateeks.NewExistingNetwork(stack, jsii.String("Network"), &privateeks.ExistingNetworkProps{
		VpcId:            jsii.String("vpc-0a1b2c3d4e5f60718"),
		PrivateSubnetIds: jsii.Strings("subnet-0a000000000000002", "subnet-0b000000000000003"),
		PublicSubnetIds:  jsii.Strings("subnet-0ed9e000000000001"),
		Snapshot:         privateeks.VpcSnapshot_FromPath(jsii.String("../vpc.json")),
	})
	cluster := privateeks.NewPrivateCluster(stack, jsii.String("Cluster"), &privateeks.PrivateClusterProps{
		Network: network,
		Version: awseksv2.KubernetesVersion_V1_36(),
		Admins:  &[]awsiam.IIdentity{awsiam.Role_FromRoleName(stack, jsii.String("Admin"), jsii.String("platform-admin"), nil)},
	})
	general := cluster.AddNodeGroup(jsii.String("general"), &privateeks.NodeGroupOptions{
		InstanceTypes: &[]awsec2.InstanceType{awsec2.NewInstanceType(jsii.String("m6i.xlarge"))},
		MinSize:       jsii.Number(2),
		MaxSize:       jsii.Number(6),
	})
	general.Connections().AllowFrom(awsec2.Peer_Ipv4(jsii.String("10.0.0.0/8")), awsec2.Port_Tcp(jsii.Number(9000)), nil)

	ingress := cluster.AddLoadBalancer(jsii.String("Ingress"), &privateeks.LoadBalancerOptions{
		PrivateIps: jsii.Strings("10.40.0.10"),
		AllowFrom:  jsii.Strings("10.0.0.0/8"),
		AllZones:   jsii.Bool(true),
	})
	ingress.AddListener(jsii.String("Https"), &privateeks.ListenerOptions{
		Port:   jsii.Number(443),
		Target: privateeks.ListenerTarget_NodePort(general, jsii.Number(30443)),
	})

	app.Synth(nil)
}
