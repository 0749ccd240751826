# Plays the project's imported model.glb in Godot 3, and writes what compare.py asks of every reader to result.json.
# Usage: STEPS
extends SceneTree


func first_of(type, node):
	if node.is_class(type):
		return node
	for child in node.get_children():
		var found = first_of(type, child)
		if found:
			return found
	return null


func snapshot(skeleton):
	var joints = {}
	for bone in skeleton.get_bone_count():
		var place = (skeleton.global_transform * skeleton.get_bone_global_pose(bone)).origin
		# The importer turns LeftHand into left_hand.
		joints[skeleton.get_bone_name(bone).capitalize().replace(" ", "")] = [place.x, place.y, place.z]
	return {"joints": joints}


func _idle(_seconds):
	if root.get_child_count() > 0:
		return true
	var steps = int(OS.get_cmdline_args()[-1])
	var model = load("res://model.glb").instance()
	root.add_child(model)
	var skeleton = first_of("Skeleton", model)
	var player = first_of("AnimationPlayer", model)
	var result = {"rest": snapshot(skeleton), "clips": {}}
	for name in player.get_animation_list():
		var clip = player.get_animation(name)
		result.clips[name] = {"seconds": clip.length, "loops": clip.loop, "frames": []}
		clip.loop = false  # Or its end would be its start.
		player.play(name)
		for step in steps + 1:
			player.seek(clip.length * step / steps, true)
			result.clips[name].frames.append(snapshot(skeleton))
	var file = File.new()
	file.open("res://part.json", File.WRITE)
	file.store_string(JSON.print(result))
	file.close()
	Directory.new().rename("res://part.json", "res://result.json")
	return true
